openapi: 3.0.3
info:
  title: Firn IDs
  version: "1"
  description: IDs are strings, because JavaScript rounds integers above 2^53. No reply may be cached.
security:
  - {}
  - bearer: []
paths:
  /v1/ids:
    get:
      operationId: mint
      summary: Mint new IDs, in increasing order. A retry is safe, and gives other IDs.
      parameters:
        - name: count
          in: query
          schema: {type: integer, minimum: 1, maximum: 10000, default: 1}
      responses:
        "200":
          description: Exactly that many IDs.
          content:
            application/json:
              schema:
                type: object
                required: [ids]
                properties:
                  ids:
                    type: array
                    items: {type: string, pattern: "^[0-9]{1,19}$"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /v1/ids/{id}/decode:
    get:
      operationId: decode
      summary: Split an ID into its fields.
      parameters:
        - name: id
          in: path
          required: true
          schema: {type: string, pattern: "^[0-9]{1,19}$"}
      responses:
        "200":
          description: The fields.
          content:
            application/json:
              schema:
                type: object
                required: [timestamp, datacenterId, workerId, sequence]
                properties:
                  timestamp: {type: string, format: date-time}
                  datacenterId: {type: integer}
                  workerId: {type: integer}
                  sequence: {type: integer}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: Required where firn.http.token is set.
  responses:
    Problem:
      description: Problem details (RFC 9457). 400 is a bad count or ID, 401 a missing or wrong token, 503 a generator that refuses.
      headers:
        Retry-After:
          description: With 503, the seconds to wait.
          schema: {type: integer}
      content:
        application/problem+json:
          schema:
            type: object
            required: [type, title, status, detail]
            properties:
              type: {type: string}
              title: {type: string}
              status: {type: integer}
              detail: {type: string}
