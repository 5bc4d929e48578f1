# A made-up building project: two weeks from steel frame to handover.
name: School gym
timezone: Europe/Berlin
step: 1h
hours: [Mon-Fri 08:00-16:00]
may: {cancel: false, pause: true}  # work stops for the night and goes on next morning

budget: {currency: EUR, limit: 250000, committed: 248000}
approvers:
  site-manager: {limit: 5000}

resources:
  crane: {units: 1, rent: {units: 1, price: 4500, lead: 1d}}
  riggers: {units: 1}
  roofers: {units: 1}
  fitters: {units: 1}
  inspector: {available: ["Tue,Thu,Fri 08:00-16:00"]}

activities:
  frame: {start: 2025-03-03 08:00, duration: 16h, uses: [crane, riggers]}
  roof-beams: {start: 2025-03-05 08:00, duration: 8h, uses: [crane, riggers], after: [frame]}
  roofing:
    start: 2025-03-06 08:00
    duration: 24h
    uses: [roofers]
    after: [roof-beams]
    alternatives:
      second-crew: {duration: 16h, cost: 1800, points: 1500}
  wall-panels: {start: 2025-03-06 08:00, duration: 16h, uses: [crane, riggers], after: [frame]}
  fit-out: {start: 2025-03-11 08:00, duration: 16h, uses: [fitters], after: [roofing, wall-panels]}
  inspection: {start: 2025-03-13 08:00, duration: 4h, uses: [inspector], after: [fit-out], may: {pause: false}}

commitments:
  handover:
    promise: The gym is handed over on 14 March
    to: [school]
    owner: site-manager
    rule: finish
    by: 2025-03-14 16:00
