openapi: 3.1.0
info:
  title: Newstree API
  version: "1"
  description: >-
    Days of news as topics, read-only. No answer shows or counts an article that is embargoed, withdrawn or hidden.
    A server with no users needs no token on its own machine. A parameter that a route does not take is refused.
security:
  - token: []
  - {}
paths:
  /api/v1/days:
    get:
      operationId: days
      summary: The days that have articles to show, newest first
      parameters:
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of days.
          headers: &paged
            ETag: {$ref: "#/components/headers/ETag"}
            Link: {$ref: "#/components/headers/Link"}
          content: {application/json: {schema: {$ref: "#/components/schemas/days"}}}
        <<: &others
          "304": {description: The answer still has the ETag given in If-None-Match.}
          "400": {$ref: "#/components/responses/error"}
          "401": {$ref: "#/components/responses/error"}
          "403": {$ref: "#/components/responses/error"}
          "404": {$ref: "#/components/responses/error"}
          "503": {$ref: "#/components/responses/error"}
  /api/v1/days/{day}/topics:
    get:
      operationId: topics
      summary: A day's topics at a cut
      description: >-
        Give at most one of height, topics and kmeans. With none of them, and no keep_noise, the answer is the
        published edition, or else the suggested cut. The noise comes with the last page.
      parameters:
        - $ref: "#/components/parameters/day"
        - {name: height, in: query, description: Cut the tree at this height., schema: {type: number, minimum: 0}}
        - {name: topics, in: query, description: Cut into this many topics., schema: {$ref: "#/components/schemas/count"}}
        - name: kmeans
          in: query
          description: Split into this many groups by K-means, not by the tree.
          schema: {type: integer, minimum: 1, maximum: 100}
        - name: keep_noise
          in: query
          description: Leave standalone articles and filler in their branches.
          schema: {enum: ["true", "false", "1", "0", ""], default: "false"}
        - $ref: "#/components/parameters/offset"
        - {name: limit, in: query, description: All topics if not given., schema: {$ref: "#/components/schemas/count"}}
      responses:
        "200":
          description: What `newstree export` gives.
          headers: &counted
            <<: *paged
            X-Total-Count: {$ref: "#/components/headers/X-Total-Count"}
          content: {application/json: {schema: {$ref: "export.schema.json#/$defs/export"}}}
        <<: *others
  /api/v1/days/{day}/articles:
    get:
      operationId: articles
      summary: A day's articles, newest first
      parameters:
        - $ref: "#/components/parameters/day"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses: &articles
        "200":
          description: A page of articles.
          headers: *counted
          content: {application/json: {schema: {$ref: "#/components/schemas/articles"}}}
        <<: *others
  /api/v1/search:
    get:
      operationId: search
      summary: A day's articles whose headline, source or key terms match, newest first
      parameters:
        - name: q
          in: query
          required: true
          description: Words and "quoted phrases", all of which must match.
          schema: {type: string, minLength: 1, maxLength: 200}
          example: bridge
        - {name: day, in: query, description: The latest if not given., schema: {$ref: "#/components/schemas/span"}}
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses: *articles
  /api/v1/articles/{uid}:
    get:
      operationId: article
      summary: One article, with its text
      parameters:
        - {name: uid, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The article.
          headers: &tagged
            ETag: {$ref: "#/components/headers/ETag"}
          content: {application/json: {schema: {$ref: "#/components/schemas/whole_article"}}}
        <<: *others
  /api/v1/stories/{story_id}:
    get:
      operationId: story
      summary: A story and its days, newest first
      description: The id of a story that has been merged into another gives that other, under its present id.
      parameters:
        - {name: story_id, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/offset"
        - name: limit
          in: query
          description: Days on a page.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 30}
      responses:
        "200":
          description: The story, with a page of its days.
          headers: *paged
          content: {application/json: {schema: {$ref: "#/components/schemas/story"}}}
        <<: *others
  /api/v1/export.schema.json:
    get:
      operationId: exportSchema
      summary: The JSON Schema of an export
      responses:
        "200":
          description: A JSON Schema, draft 2020-12.
          headers: *tagged
          content: {application/json: {schema: {type: object}}}
        <<: *others
  /health:
    get:
      operationId: health
      summary: Whether the service is well and its news fresh
      security: []
      responses:
        "200":
          description: The status is ok, or degraded if a source or a delivery is failing.
          content: &health {application/json: {schema: {$ref: "#/components/schemas/health"}}}
        "503":
          description: The status is stale, or down if the database cannot be reached.
          content: *health
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: From `newstree token add NAME`.}
  parameters:
    day: {name: day, in: path, required: true, schema: {$ref: "#/components/schemas/span"}, example: latest}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, maximum: 1000000, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
  headers:
    ETag: {required: true, schema: {type: string}}
    Link: {description: 'The next page, as rel="next", unless this is the last.', schema: {type: string}}
    X-Total-Count: {required: true, description: Entries on all pages together., schema: {type: integer}}
  responses:
    error:
      description: The message names the cause.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [status, message]
                properties: {status: {type: integer}, message: {type: string}}
  schemas:
    count: {type: integer, minimum: 1, maximum: 1000000}
    span: {type: string, pattern: "^([0-9]{4}-[0-9]{2}-[0-9]{2}|latest|last24)$"}
    days:
      type: object
      required: [days]
      properties:
        days:
          type: array
          items:
            type: object
            required: [day, articles, published_at]
            properties:
              day: {type: string, format: date}
              articles: {type: integer, minimum: 1, description: How many its topics and noise hold with no cut given.}
              published_at: {type: [string, "null"], format: date-time, description: The time of its edition.}
    listed_article:
      allOf:
        - $ref: "export.schema.json#/$defs/article"
        - type: object
          required: [story_id]
          properties: {story_id: {type: [string, "null"], description: Null for filler.}}
    whole_article:
      allOf:
        - $ref: "#/components/schemas/listed_article"
        - type: object
          required: [day, body]
          properties: {day: {type: string, format: date}, body: {type: string, description: Plain text.}}
    articles:
      type: object
      required: [day, articles]
      properties:
        day: {type: string}
        articles: {type: array, items: {$ref: "#/components/schemas/listed_article"}}
    story:
      type: object
      required: [id, label, days]
      properties:
        id: {type: string}
        label: {type: string, description: That of its newest day.}
        days:
          type: array
          items:
            type: object
            required: [day, label, keywords, size, outlets, articles]
            properties:
              day: {type: string, format: date}
              label: {type: string}
              keywords: {type: array, items: {type: string}}
              size: {type: integer, minimum: 1}
              outlets: {type: integer, minimum: 1}
              articles: {type: array, items: {$ref: "#/components/schemas/listed_article"}}
    health:
      type: object
      required: [status]
      properties:
        status: {enum: [ok, degraded, stale, down]}
        stale: {enum: [never, failed, overdue, null], description: Why the news may be out of date.}
        latest_day: {type: [string, "null"], format: date}
        last_ingest: {type: [string, "null"], format: date-time}
        failing_sources: {type: integer, minimum: 0}
        failing_deliveries: {type: integer, minimum: 0}
