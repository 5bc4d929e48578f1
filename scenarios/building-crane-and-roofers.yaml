# No plan meets the deadline. `planner plan` says why, and what would.
name: Crane broken, roofers away
commitments: ../commitments/building.yaml
now: 2025-03-05 07:00

incident:
  - {unavailable: crane, during: {from: 2025-03-05 07:00, to: 2025-03-07 08:00}}
  - {unavailable: roofers, during: {from: 2025-03-05 07:00, to: 2025-03-11 08:00}}
