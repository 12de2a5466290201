groups:
  - name: ffleet
    rules:
      - alert: FfleetRealtimeFactorCreeping
        # The last hour against the day before it, on at least 10 jobs.
        expr: |
          (
            sum by (instance, preset) (rate(ffleet_encode_realtime_factor_sum{action="transcode"}[1h]))
            / sum by (instance, preset) (rate(ffleet_encode_realtime_factor_count{action="transcode"}[1h]))
          ) > 1.5 * (
            sum by (instance, preset) (rate(ffleet_encode_realtime_factor_sum{action="transcode"}[1d] offset 1h))
            / sum by (instance, preset) (rate(ffleet_encode_realtime_factor_count{action="transcode"}[1d] offset 1h))
          )
          and sum by (instance, preset) (increase(ffleet_encode_realtime_factor_count{action="transcode"}[1h])) >= 10
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.preset }} has slowed on {{ $labels.instance }}. Look for other load, throttling or slow storage."

      - alert: FfleetTimeouts
        expr: sum by (instance) (increase(ffleet_job_timeout_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Jobs time out on {{ $labels.instance }}. Its log has their threads and the load average."

      - alert: FfleetDeadLetters
        expr: max by (job) (ffleet_dead_letters) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Jobs have failed for good. See `ffleet dlq summary`."

      - alert: FfleetUrgentWaiting
        expr: max by (job) (ffleet_queue_oldest_seconds{priority="urgent"}) > 30
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Urgent work is waiting. The fleet page says why."

      - alert: FfleetNoWorkers
        expr: max by (job) (ffleet_workers{state="ready"}) + max by (job) (ffleet_workers{state="paused"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No worker can take jobs. Run `ffleet doctor`."

      - alert: FfleetWorkerSick
        expr: max by (job) (ffleet_workers{state="sick"}) > 0 or max by (job) (ffleet_workers_troubled) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A worker has lost a root, a preset or its ffmpeg. See `ffleet workers`."

      - alert: FfleetUnroutableJobs
        expr: sum by (job) (max by (job, priority) (ffleet_unroutable_jobs)) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Jobs wait that no live worker can do. `ffleet status <id>` says what one needs."

      - alert: FfleetWebhooksFailing
        expr: |
          sum by (job) (increase(ffleet_webhook_deliveries_total{outcome="delivered"}[15m])) == 0
          and max by (job) (ffleet_webhooks_pending) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The webhook receiver accepts nothing. The server's log has its answers."

      - alert: FfleetUnreachable
        # Without this one, the alerts on the server's gauges would only fall silent.
        expr: max by (job) (ffleet_redis_up) == 0 or absent(ffleet_redis_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The server is down, or Redis is away or too full for new jobs."
