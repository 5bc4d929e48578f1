# Thursday morning. Apply a plan for this, then try conference-room-lost.yaml.
name: Bruno's flight is late
commitments: ../commitments/conference.yaml
now: 2025-05-15 08:30
notice: 15m

incident:
  - {unavailable: bruno, during: 2025-05-15 08:30-11:00}
