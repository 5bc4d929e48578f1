# A made-up maintenance night. Using a resource also uses all that it needs.
name: Maintenance night
timezone: Europe/Amsterdam
step: 15m
hours: [2025-06-14 22:00-05:00]
overtime: 1h

approvers:
  duty-manager: {}

resources:
  feed-a: {units: unlimited}
  feed-b: {units: unlimited}
  rack-1: {units: unlimited, needs: [feed-a]}
  rack-2: {units: unlimited, needs: [feed-b]}
  db-cluster: {needs: [rack-1]}
  core-switch: {needs: [rack-2]}
  vault-1: {kind: backup-store, needs: [rack-1]}
  vault-2: {kind: backup-store, needs: [rack-2]}
  ines: {kind: engineer, features: [database]}
  joao: {kind: engineer, features: [network]}
  kim: {kind: engineer, features: [database, network]}

activities:
  backup: {start: 2025-06-14 22:00, duration: 1h, uses: [vault-1, ines]}
  db-upgrade: {start: 2025-06-14 23:00, duration: 2h, uses: [db-cluster, ines], after: [backup]}
  db-checks: {start: 2025-06-15 01:00, duration: 30m, uses: [db-cluster, ines], after: [db-upgrade]}
  switch-firmware: {start: 2025-06-15 02:00, duration: 1h, uses: [core-switch, joao]}
  failover-test: {start: 2025-06-15 03:00, duration: 45m, uses: [core-switch, kim], after: [switch-firmware]}

commitments:
  one-risk-at-a-time:
    promise: The database and the network are never down together
    to: [customers]
    rule: apart
    activities: [db-upgrade, switch-firmware]
  qualified:
    promise: Only a database engineer touches the database
    rule: features
    kind: engineer
    require: [database]
    activities: [backup, db-upgrade, db-checks]
  back-by-four:
    promise: The database is back by 04:00
    to: [customers]
    owner: duty-manager
    strength: waivable
    rule: window
    activities: [db-checks]
    ends_by: 2025-06-15 04:00
