# promtool test rules alerts-test.yml: each alert fires for the sick instance, and not for the healthy one.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'firn_refusing{job="sick"}', values: '0 1x20'}
      - {series: 'firn_refusing{job="healthy"}', values: '0x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnRefusing",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_refusals_total{cause="clock_behind",job="sick"}', values: '0+1x20'}
      - {series: 'firn_refusals_total{cause="clock_behind",job="healthy"}', values: '3x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnCallsRefused",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_lease_renewal_failures_total{job="sick"}', values: '0+10x20'}
      - {series: 'firn_lease_renewal_failures_total{job="healthy"}', values: '0x10 1x10'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnRenewalsFailing",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_lease_time_left_seconds{job="sick"}', values: '25 5x20'}
      - {series: 'firn_lease_time_left_seconds{job="healthy"}', values: '20x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnLeaseRunningOut",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_leases_lost_total{job="sick"}', values: '0x10 1x10'}
      - {series: 'firn_leases_lost_total{job="healthy"}', values: '1x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnLeaseLost",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_clock_offset_seconds{job="sick"}', values: '-0.3x20'}
      - {series: 'firn_clock_offset_seconds{job="healthy"}', values: '0.02x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnClockOffset",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_clock_step_backs_total{job="sick"}', values: '0x10 1x10'}
      - {series: 'firn_clock_step_backs_total{job="healthy"}', values: '0x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnClockSteppedBack",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_workers_free{job="sick"}', values: '8x20'}
      - {series: 'firn_workers_free{job="healthy"}', values: '900x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnFewFreeWorkers",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_sequence_exhaustions_total{job="sick"}', values: '0+30000x20'}
      - {series: 'firn_sequence_exhaustions_total{job="healthy"}', values: '0+10x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnSequenceExhausted",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_sql_minting_failing{job="sick"}', values: '1x20'}
      - {series: 'firn_sql_minting_failing{job="healthy"}', values: '0x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnSqlMintingFailing",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'firn_layout_time_left_seconds{job="sick"}', values: '31000000x20'}
      - {series: 'firn_layout_time_left_seconds{job="healthy"}', values: '32000000x20'}
    promql_expr_test:
      - {expr: 'count by (job) (ALERTS{alertname="FirnLayoutEnding",alertstate="firing"})', eval_time: 19m, exp_samples: [{labels: '{job="sick"}', value: 1}]}
