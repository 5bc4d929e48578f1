PRICES = {"day": 40, "weekend": 70, "workshop": 100}


def total(ticket, people, student=False):
    discount = 50 if student else 20 if people >= 10 else 0
    return PRICES[ticket] * people * (100 - discount) // 100
