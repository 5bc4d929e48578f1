name: Crane broken
commitments: ../commitments/building.yaml
now: 2025-03-05 07:00

incident:
  - {unavailable: crane, during: {from: 2025-03-05 07:00, to: 2025-03-07 08:00}}
