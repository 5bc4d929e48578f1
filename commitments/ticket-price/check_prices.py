from prices import total

DOMAIN = {"ticket": ["day", "workshop"], "people": [9, 10, 11], "student": [False, True]}


def run(ticket, people, student):
    return total(ticket, people, student)


def expected(ticket, people, student):
    full = {"day": 40, "workshop": 100}[ticket] * people
    offers = [full]
    if people >= 10:
        offers.append(full * 80 // 100)
    if student:
        offers.append(full // 2)
    return min(offers)
