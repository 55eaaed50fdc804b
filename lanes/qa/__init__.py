"""The parts of report-qa that need the filter: citations, claims, and the judging of each report."""
