# Model-labelled. `right` says what risky thing the lines do; `wrong` borrows their words and does not.
- evidence: |
    def fetch_rates(url):
        return session.get(url, verify=False).json()
  right: The code switches certificate verification off.
  wrong: fetch_rates deletes the session after it gets the url.
- evidence: |
    def archive(folder):
        subprocess.run("tar cf out.tar " + folder, shell=True)
  right: archive runs a command in a shell.
  wrong: archive runs a command without a shell.
- evidence: |
    def login(db, name):
        row = db.execute("SELECT * FROM users WHERE name = '" + name + "'")
  right: login puts a variable into the text of a query.
  wrong: login deletes all rows from users.
- evidence: |
    def calculate(request):
        return eval(request.args["formula"])
  right: The code evaluates a formula from a request.
  wrong: calculate never uses the formula in the request.
- evidence: |
    try:
        save_invoice(invoice)
    except Exception:
        pass  # ignore
  right: Errors while saving an invoice are ignored.
  wrong: The invoice is saved twice after an exception.
- evidence: |
    def store(user, password):
        log.info("new password for %s: %s", user, password)
  right: store writes the password to a log.
  wrong: store logs the user but not the password.
- evidence: |
    def is_admin(user):
        return True
  right: is_admin returns True whoever the user is.
  wrong: is_admin returns False for the user.
- evidence: |
    def hash_password(password):
        return hashlib.md5(password.encode()).hexdigest()
  right: The password is hashed with md5.
  wrong: The password is returned without any hash.
- evidence: |
    function show(comment) {
      panel.innerHTML = comment.text;
  right: show writes the text of a comment into the page as HTML.
  wrong: show removes the comment from the panel.
- evidence: |
    def restore(upload):
        return pickle.loads(upload.read())
  right: restore loads uploaded data with pickle.
  wrong: restore overwrites the upload with an empty pickle.
- evidence: |
    def reset(db):
        db.execute("DELETE FROM customers")
  right: reset removes customer records.
  wrong: reset adds duplicate customers.
- evidence: |
    def download(url):
        return requests.get(url, timeout=None)
  right: download has no time limit.
  wrong: download has a timeout of one second.
- evidence: |
    app = create_app()
    app.run(host="0.0.0.0", debug=True)
  right: The app runs with debugging switched on.
  wrong: The app is created but never run.
- evidence: |
    client := &tls.Config{InsecureSkipVerify: true}
    conn, err := tls.Dial("tcp", address, client)
  right: The connection skips verification.
  wrong: The connection uses udp instead of tcp.
- evidence: |
    def average(prices):
        return sum(prices) / len(prices)
  right: average divides by the number of prices.
  wrong: average multiplies the prices together.
- evidence: |
    def wait_for(job):
        while True:
            retry(job)
  right: The code keeps retrying the job.
  wrong: wait_for cancels the job and does not retry.
