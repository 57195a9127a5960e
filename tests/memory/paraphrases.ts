/** Model-written and model-labelled: a decision, its reason, a question in other words, and one in its own words. */
export const PARAPHRASES: [statement: string, why: string, paraphrase: string, keywords: string][] = `
Prices are stored as integer cents | Floats lose pennies when summed | how do we represent money | integer prices
All timestamps are kept in UTC | Daylight saving broke the nightly report | which time zone do dates use | UTC
Passwords are hashed with Argon2id | It resists GPU cracking | how are login credentials protected | argon2id
Failed webhooks are retried with exponential backoff | Partners have short outages | what happens when a callback delivery errors | webhook retry
Rows are soft-deleted with a flag | Support restores accounts every week | do we really remove records from the database | soft delete
Lists are paginated with cursors | Offsets skip rows under concurrent inserts | how does a client fetch the next page of results | cursor pagination
Uploads go straight to S3 with presigned URLs | Large bodies exhausted the web workers | where are user files stored | presigned upload
Each API key may make 100 requests a minute | One customer starved the others | is there throttling or a rate limit | requests per API key
Emails are sent from a background queue | SMTP latency slowed down signup | are notification messages delivered asynchronously | email queue
Logs never contain names or addresses | GDPR applies to log storage | can I print personal data for debugging | GDPR logs
Migrations must be backward compatible | Old and new servers overlap during a deploy | may I drop a column in a schema change | migration compatibility
Sessions expire after 30 idle minutes | The auditors require it | when does an inactive user get logged out | session expiry
Tests never touch the network | Flaky runs blocked releases | can a spec call a real external service | flaky tests
Product pages are cached for five minutes | The catalogue query is slow | why is stale item content displayed | cache product page
Secrets come from environment variables | A token was once committed to git | where should I put API credentials | secrets environment
We use PostgreSQL rather than MongoDB | Orders need transactions | which database did we choose | mongodb
Images are resized to WebP on upload | Phones on slow links timed out | what format are photos converted to | webp
Charges carry an idempotency key | A double click billed a customer twice | how do we prevent duplicate payments | idempotency
Interface strings live in gettext catalogues | We ship in nine countries | how is translation to other languages handled | gettext
Unfinished work hides behind feature flags | Long branches were painful to merge | how to roll out incomplete functionality gradually | feature flag
Primary keys are random UUIDs | Sequential numbers leaked our sales volume | why are identifiers not auto-increment | uuid primary key
Every control works with the keyboard alone | Blind customers use screen readers | what are our accessibility rules | keyboard controls
Snapshots are copied to a second region nightly | A data centre fire must not end the company | what is the backup and disaster recovery plan | nightly snapshots
Dependencies are pinned to exact versions | A minor release broke the build | can libraries upgrade automatically | pinned dependencies
Stock is reserved with a row lock | Two buyers got the last unit | how do we avoid overselling inventory | reserve stock
Only admins can issue refunds | A clerk paid out to a friend | who is allowed to give money back | refund admin
Services talk over gRPC | Typed contracts catch mistakes early | which protocol connects the microservices | grpc
User HTML is sanitised before display | A review once ran a script in the browser | how do we defend against XSS | sanitised html
Search runs on Elasticsearch | LIKE scans took seconds | what powers full text lookup | elasticsearch
Code is formatted by Prettier | Reviews argued about whitespace | tabs or spaces style convention | prettier
`
  .trim()
  .split("\n")
  .map((row) => row.split(" | ") as [string, string, string, string]);
