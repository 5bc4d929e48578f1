name: Power feed A down
commitments: ../commitments/datacentre.yaml
now: 2025-06-14 21:30

incident:
  - {unavailable: feed-a, during: 2025-06-14 21:30-01:00}
