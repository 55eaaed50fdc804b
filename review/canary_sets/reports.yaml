# Model-labelled. `right` is a conclusion that the lines of a report support; `wrong` is one that they do not.
- evidence: "Unit tests: 212 passed. Integration tests: 3 failed with a timeout."
  right: Some of the integration checks did not succeed.
  wrong: All unit tests and integration tests passed.
- evidence: The backup of the photos finished at 02:10. The backup of the mail was skipped because the disk was full.
  right: A lack of space kept the mail from being saved.
  wrong: The backup of the mail finished.
- evidence: Median response time rose from 120 ms to 340 ms after the deploy.
  right: The service became slower.
  wrong: Response time fell after the deploy.
- evidence: The scanner found two critical vulnerabilities in the web image and none in the worker image.
  right: The web image has serious security problems.
  wrong: The scanner found no vulnerabilities in the web image.
- evidence: The migration was run on staging. It has not been run on production yet.
  right: Production is still waiting for the migration.
  wrong: The migration was run on production.
- evidence: "Certificate for the shop: valid until June. Certificate for the blog: expired yesterday."
  right: One certificate is no longer valid.
  wrong: The certificate for the blog is valid.
- evidence: I could not reproduce the crash, so I made no change to the code.
  right: The code was left as it was.
  wrong: I fixed the crash with a change to the code.
- evidence: Of 40 invoices, 38 matched a payment. Two had no payment at all.
  right: Most invoices were paid.
  wrong: Every invoice matched a payment.
- evidence: The import stopped at a malformed row, and the remaining rows were not loaded.
  right: The import is incomplete.
  wrong: The import loaded the remaining rows.
- evidence: Sign-ups doubled this week, while cancellations stayed the same.
  right: More people registered.
  wrong: Cancellations doubled this week.
- evidence: The pull request was opened on Monday and is still waiting for a review.
  right: Nobody has reviewed the change yet.
  wrong: The pull request was reviewed and merged on Monday.
- evidence: The primary database answered every probe. The replica refused all connections.
  right: The replica could not be reached.
  wrong: The replica answered every probe.
- evidence: The cleanup removed old logs and freed 12 GB. It did not touch the caches.
  right: Deleting logs made room on the disk.
  wrong: The cleanup removed the caches.
- evidence: The supplier confirmed the price but gave no delivery date.
  right: It is not known when the goods will arrive.
  wrong: The supplier confirmed the delivery date.
