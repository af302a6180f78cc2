"""Breaks a test of Gitea, and finds in its report the toast that says why."""

from support import HagTest, apps

BROKEN = """
    secret password
    open "/user/login"
    fill label "Username or Email Address" with "ada"
    fill label "Password" with password
    click button "Sign In"
    open "/ada/lamps/issues/new"
    fill placeholder "Title" with "   "
    click button "Create Issue"
    click link /^Issues/ in css ".secondary-nav"
    expect count of css "#issue-list .flex-item" == 1 within 1s
"""

INQUIRY = """
    param report
    let past = css "[aria-label='Time travel'] iframe"
    let toast = css ".toastify" in past
    open report
    expect link "New Issue" in past is visible and count of toast == 0
    click (role option containing "Create Issue") in listbox "Steps"
    expect text of css "[data-hag-target]" in past == "Create Issue" and count of toast == 0
    click button "After"
    expect text of toast contains "cannot be empty"
    expect js "toast.ownerDocument.defaultView.getComputedStyle(toast).position == 'fixed'" using {toast: toast}
    expect text of region "Response body" contains "cannot be empty"
"""


class TimeTravel(HagTest):
    def test_a_toast_that_was_gone_by_the_failure(self):
        with apps.gitea() as base:
            apps.gitea_api(base, "POST", "/user/repos", {"name": "lamps", "auto_init": True})
            done = self.run_script(BROKEN, "--base-url", base, "--timeout", "20s", "--html", "report.html",
                                   env={"HAG_SECRET_PASSWORD": apps.GITEA_PASSWORD}, status=1)
        self.assertIn("expected count of", done.stderr)
        report = self.folder / "report.html"
        self.assertNotIn(apps.GITEA_PASSWORD, report.read_text())
        self.assertRegex((self.folder / "hag-results/script/failure.txt").read_text(), r'cannot be empty.*" \(gone at ')
        self.run_script(INQUIRY, "--param", f"report={report.as_uri()}", "--timeout", "20s")
