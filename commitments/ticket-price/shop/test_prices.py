import unittest

from prices import total


class Prices(unittest.TestCase):
    def test_each_person_pays(self):
        self.assertEqual(total("day", 3), 120)

    def test_students_pay_half(self):
        self.assertEqual(total("weekend", 1, student=True), 35)
