# A made-up change to a ticket shop. check_prices.py tests the promise; attempts/ holds two tries at it.
name: Ticket shop

commitments:
  group-discount:
    promise: Groups of 10 or more get 20% off, students get 50% off, and only the larger discount applies
    proof:
      sealed: {}
