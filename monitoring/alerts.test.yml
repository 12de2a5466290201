# promtool test rules monitoring/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a host that slows from 0.2 to 0.4 alerts; a steady one, and one with few jobs, do not
    interval: 5m
    input_series:
      - {
          series: 'ffleet_encode_realtime_factor_count{instance="slow", preset="web", action="transcode"}',
          values: 0+5x96,
        }
      - {
          series: 'ffleet_encode_realtime_factor_sum{instance="slow", preset="web", action="transcode"}',
          values: 0+1x72 74+2x23,
        }
      - {
          series: 'ffleet_encode_realtime_factor_count{instance="steady", preset="web", action="transcode"}',
          values: 0+5x96,
        }
      - {
          series: 'ffleet_encode_realtime_factor_sum{instance="steady", preset="web", action="transcode"}',
          values: 0+3x96,
        }
      - {
          series: 'ffleet_encode_realtime_factor_count{instance="rare", preset="web", action="transcode"}',
          values: 0+0.5x96,
        }
      - {
          series: 'ffleet_encode_realtime_factor_sum{instance="rare", preset="web", action="transcode"}',
          values: 0+0.1x72 8+1x23,
        }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetRealtimeFactorCreeping"})
        eval_time: 6h
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetRealtimeFactorCreeping"})
        eval_time: 8h
        exp_samples: [{ labels: '{alertname="FfleetRealtimeFactorCreeping", instance="slow"}', value: 1 }]

  - name: the first timeout alerts, until it is 15 minutes old
    interval: 1m
    input_series:
      - { series: 'ffleet_job_timeout_total{instance="a", preset="web"}', values: 0x5 1x30 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetTimeouts"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetTimeouts"})
        eval_time: 7m
        exp_samples: [{ labels: '{alertname="FfleetTimeouts", instance="a"}', value: 1 }]
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetTimeouts"})
        eval_time: 30m
        exp_samples: []

  - name: dead letters alert until they are dealt with
    interval: 1m
    input_series:
      - { series: "ffleet_dead_letters", values: 0 2x10 0x5 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetDeadLetters"})
        eval_time: 3m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetDeadLetters"})
        eval_time: 8m
        exp_samples: [{ labels: '{alertname="FfleetDeadLetters"}', value: 1 }]
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetDeadLetters"})
        eval_time: 14m
        exp_samples: []

  - name: only urgent work may not wait
    interval: 1m
    input_series:
      - { series: 'ffleet_queue_oldest_seconds{priority="urgent"}', values: 0x5 60+60x5 }
      - { series: 'ffleet_queue_oldest_seconds{priority="low"}', values: 9000x10 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUrgentWaiting"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUrgentWaiting"})
        eval_time: 8m
        exp_samples: [{ labels: '{alertname="FfleetUrgentWaiting"}', value: 1 }]

  - name: a paused worker counts as a worker
    interval: 1m
    input_series:
      - { series: 'ffleet_workers{state="ready"}', values: 1 0x12 }
      - { series: 'ffleet_workers{state="paused"}', values: 0 1x5 0x6 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetNoWorkers"})
        eval_time: 5m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetNoWorkers"})
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="FfleetNoWorkers"}', value: 1 }]

  - name: a worker that stays sick
    interval: 1m
    input_series:
      - { series: 'ffleet_workers{state="sick"}', values: 0 1x10 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetWorkerSick"})
        eval_time: 3m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetWorkerSick"})
        eval_time: 8m
        exp_samples: [{ labels: '{alertname="FfleetWorkerSick"}', value: 1 }]

  - name: jobs that no live worker can do, for longer than a host takes to restart
    interval: 1m
    input_series:
      - { series: 'ffleet_unroutable_jobs{priority="low"}', values: 0x2 7x20 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUnroutableJobs"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUnroutableJobs"})
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="FfleetUnroutableJobs"}', value: 1 }]

  - name: webhooks that wait while none is delivered
    interval: 1m
    input_series:
      - { series: "ffleet_webhooks_pending", values: 3x70 }
      - { series: 'ffleet_webhook_deliveries_total{outcome="delivered"}', values: 0+1x30 30x40 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetWebhooksFailing"})
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetWebhooksFailing"})
        eval_time: 65m
        exp_samples: [{ labels: '{alertname="FfleetWebhooksFailing"}', value: 1 }]

  - name: Redis goes, comes back, and then the server goes
    interval: 1m
    input_series:
      - { series: "ffleet_redis_up", values: 1x2 0x4 1x2 stale }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUnreachable"})
        eval_time: 2m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUnreachable"})
        eval_time: 6m
        exp_samples: [{ labels: '{alertname="FfleetUnreachable"}', value: 1 }]
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUnreachable"})
        eval_time: 10m
        exp_samples: []
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing", alertname="FfleetUnreachable"})
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="FfleetUnreachable"}', value: 1 }]
