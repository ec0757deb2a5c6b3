# Alerts on the metrics of `herdlockctl watch --listen`. They expect the scrape job to be called herdlock.
# Herdlock has judged each finding over time already, so most need no `for`.
groups:
  - name: herdlock
    rules:
      - alert: HerdlockStaleLockBlocksRebuild
        expr: herdlock_locks{verdict="stale", blocking="true"} > 0
        labels:
          severity: critical
        annotations:
          summary: "On {{ $labels.cache }}, a stale lock keeps a missing value from being rebuilt."
          description: "Open the cache in Herdlock, or run herdlockctl locks, and release it. Stale locks that block: {{ $value }}."

      - alert: HerdlockStaleLock
        expr: herdlock_locks{verdict="stale", blocking="false"} > 0
        labels:
          severity: warning
        annotations:
          summary: "On {{ $labels.cache }}, a lock is stale."
          description: "Open the cache in Herdlock, or run herdlockctl locks, and release it. Stale locks: {{ $value }}."

      - alert: HerdlockStampede
        expr: herdlock_findings{kind="stampede"} > 0
        labels:
          severity: warning
        annotations:
          summary: "On {{ $labels.cache }}, a missing key was rebuilt by many callers at once."
          description: "herdlockctl timeline names the key. Keep it warm, and have the application lock it."

      - alert: HerdlockCacheNotServing
        expr: herdlock_findings{kind=~"node-down|busy-script|no-writes"} > 0
        for: 15s
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.cache }} has the critical finding {{ $labels.kind }}."
          description: "herdlockctl health names the node and the cause."

      - alert: HerdlockCritical
        expr: >
          herdlock_status == 2
          unless ignoring (kind) herdlock_findings{kind=~"node-down|busy-script|no-writes"} > 0
          unless ignoring (verdict, blocking) herdlock_locks{verdict="stale", blocking="true"} > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.cache }} has a critical finding."
          description: "herdlockctl health names it, with its evidence."

      - alert: HerdlockKeysLost
        expr: herdlock_findings{kind="keys-lost"} > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.cache }} has lost most of its keys, by a flush or a restart."
          description: "Warm the hot keys before the origin is overrun."

      - alert: HerdlockWarning
        expr: >
          herdlock_status == 1
          unless ignoring (kind) herdlock_findings{kind=~"stale-lock|stampede|keys-lost"} > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.cache }} has had a warning for two minutes."
          description: "herdlockctl health names it, with its evidence."

      - alert: HerdlockCannotSee
        expr: herdlock_status == 3
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Herdlock cannot tell whether {{ $labels.cache }} is healthy."
          description: "A login is refused, a file is broken, or the keys cannot be listed. The watcher's log says which."

      - alert: HerdlockSnapshotOld
        expr: herdlock_snapshot_age_seconds > 120
        labels:
          severity: warning
        annotations:
          summary: "The watcher has not looked at {{ $labels.cache }} for over two minutes."
          description: "Its other metrics of this cache are out of date. Restart the watcher."

      - alert: HerdlockWebhookFailing
        expr: herdlock_webhook_waiting > 0 and increase(herdlock_webhook_failures_total[10m]) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The watcher at {{ $labels.instance }} cannot post its alerts."
          description: "Its log says why. Alerts that are waiting: {{ $value }}."

      - alert: HerdlockWatcherDown
        expr: up{job="herdlock"} == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The watcher at {{ $labels.instance }} does not answer."
          description: "Until it is back, the state of its caches is unknown."
