# docs/operations.md says what each alert means and what to do.
groups:
  - name: firn
    rules:
      - alert: FirnRefusing
        expr: firn_refusing == 1
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gives no IDs. Its health has the reason."
      - alert: FirnCallsRefused
        expr: increase(firn_refusals_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refused calls: {{ $labels.cause }}."
      - alert: FirnRenewalsFailing
        expr: increase(firn_lease_renewal_failures_total[5m]) > 5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps failing to renew its lease."
      - alert: FirnLeaseRunningOut
        expr: firn_lease_time_left_seconds < 10
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is about to run out of lease."
      - alert: FirnLeaseLost
        expr: increase(firn_leases_lost_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lost its lease."
      - alert: FirnClockOffset
        expr: abs(firn_clock_offset_seconds) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} is off from the database's."
      - alert: FirnClockSteppedBack
        expr: increase(firn_clock_step_backs_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} stepped back."
      - alert: FirnFewFreeWorkers
        expr: min by (job) (firn_workers_free) < 20
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} is running out of workers."
      - alert: FirnSequenceExhausted
        expr: rate(firn_sequence_exhaustions_total[5m]) > 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} mints as fast as its workers allow."
      - alert: FirnSqlMintingFailing
        expr: firn_sql_minting_failing == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "next_id() fails in a database of {{ $labels.instance }}. Its health has the cure."
      - alert: FirnLayoutEnding
        expr: min by (job) (firn_layout_time_left_seconds) < 366 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The layout of {{ $labels.job }} ends within a year."
