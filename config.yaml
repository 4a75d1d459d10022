# Newstree's settings. Every key may be left out; the values set here are the defaults.

# sqlite:///FILE, or postgresql://USER@HOST/NAME. NEWSTREE_DB overrides it.
database: sqlite:///newstree.db

# The newsroom's zone decides which day an article belongs to, and is assumed for a time that names none.
timezone: UTC
# How to read 03/04/2025 where the file itself does not settle it: DMY, MDY or YMD.
# date_order: DMY
# Labels are in this language where a topic has it.
language: en
# Your own outlet, as its articles' source is spelt. The explorer then lists the big stories that you lack.
# outlet: Harbour Post

# What `newstree ingest` reads when given no argument: files, folders and feeds. See docs/sources.md.
sources: []
# sources:
#   - wires/
#   - https://news.example/feed.xml
#   - location: https://api.example/v2/articles?key=${NEWS_KEY}
#     name: Example Wire        # the outlet, for items that name none
#     timezone: Asia/Shanghai
#     headers: {Authorization: "Bearer ${NEWS_TOKEN}"}
#     fields: {title: headline, published_at: meta.created}
#     full_text: true           # fetch the page behind each teaser
#     quiet_after_hours: 48     # flag it when it has brought nothing new for this long

fetching:
  deadline_seconds: 30
  retries: 2
  per_host: 2

# hybrid: sentence embeddings and TF-IDF together. sentence: embeddings alone. tfidf: no model at all.
method: hybrid
# Any sentence-transformers name or folder. After a change, `newstree rebuild` applies it to past days.
model: ibm-granite/granite-embedding-107m-multilingual
# news: angles, stories and desks at fixed heights. The classic ones: average, single, complete, ward.
linkage: news

# DBSCAN. The diagnostics page shows what a change would do.
noise:
  min_points: 2
  # radius: 0.65                # chosen from each day's data if left out

# Your own filler, beside what is found anyway. titles, urls and never are regular expressions.
filler:
  titles: []                    # such as '^Tide times'
  urls: []                      # such as '/partner-content/'
  examples: []                  # headlines; whatever is much like one is filler
  never: []                     # a title or link that matches is never filler

# The explorer's address behind a reverse proxy. Setting it turns sign-in on.
# public_url: https://newsroom.example/topics
# The explorer and /health call the data stale when no ingest has succeeded for this long.
stale_after_hours: 26

# Where topics go. See docs/deliveries.md.
deliveries: []
# deliveries:
#   - {kind: folder, to: outbox/, when: ingest, format: ninjs}
#   - {kind: webhook, to: "https://cms.example/hooks/newstree", secret_env: WEBHOOK_SECRET}
#   - {kind: wordpress, to: "https://blog.example", user: newstree, secret_env: WORDPRESS_PASSWORD}

# Embed, and rebuild many days, on Dask workers.
# dask_scheduler: tcp://scheduler.example:8786
