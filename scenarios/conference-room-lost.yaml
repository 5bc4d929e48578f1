# Friday morning. It starts from whatever plan was applied on Thursday.
name: Studio flooded
commitments: ../commitments/conference.yaml
now: 2025-05-16 07:45
notice: 30m

incident:
  - {unavailable: studio, during: 2025-05-16}
