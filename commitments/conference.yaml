# A made-up two-day conference in three rooms.
name: Harbour Conf
timezone: Europe/Lisbon
hours: [09:00-17:00]
overtime: 30m

budget: {currency: EUR, limit: 12000, committed: 11700}
approvers:
  chair: {limit: 1000}

resources:
  main-hall: {kind: room, seats: 300, features: [recording]}
  studio: {kind: room, seats: 120, features: [recording]}
  library: {kind: room, seats: 60}
  hotel-suite: {kind: room, seats: 120, features: [recording], cost: 400}  # next door, paid by the session
  amara: {}
  bruno: {}
  chen: {}
  dana: {available: [2025-05-16 09:00-13:00]}
  emil: {}

activities:
  # Thursday
  keynote: {start: 2025-05-15 09:00, duration: 1h, room: main-hall, audience: 280, uses: [amara], plenary: true}
  databases: {start: 2025-05-15 10:15, duration: 45m, room: main-hall, audience: 210, uses: [bruno]}
  testing: {start: 2025-05-15 10:15, duration: 45m, room: studio, audience: 90, uses: [chen]}
  compilers: {start: 2025-05-15 11:15, duration: 45m, room: main-hall, audience: 140, uses: [emil]}
  lunch-1: {start: 2025-05-15 12:00, duration: 1h, room: main-hall, plenary: true}
  sql-workshop: {start: 2025-05-15 13:00, duration: 2h, room: library, audience: 40, uses: [bruno], after: [databases]}
  # Friday
  security: {start: 2025-05-16 09:00, duration: 1h30m, room: main-hall, audience: 200, uses: [emil]}
  design: {start: 2025-05-16 09:00, duration: 1h, room: studio, audience: 100, uses: [dana]}
  careers: {start: 2025-05-16 10:15, duration: 45m, room: studio, audience: 50, uses: [chen]}
  panel: {start: 2025-05-16 11:00, duration: 1h, room: main-hall, audience: 220, uses: [amara, bruno, dana]}
  lunch-2: {start: 2025-05-16 12:00, duration: 1h, room: main-hall, plenary: true}
  sponsor-talk: {start: 2025-05-16 13:00, duration: 30m, room: studio, audience: 80}
  closing: {start: 2025-05-16 16:00, duration: 30m, room: main-hall, audience: 280, uses: [amara], plenary: true}

commitments:
  recorded:
    promise: These talks are recorded
    to: [remote-viewers]
    rule: features
    activities: [keynote, databases, design, security]
    require: [recording]
  sponsor-friday:
    promise: The sponsor speaks on Friday afternoon
    to: [sponsor]
    owner: chair
    strength: waivable
    rule: window
    activities: [sponsor-talk]
    during: [2025-05-16 13:00-17:00]
