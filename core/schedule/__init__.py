"""What runs when: the step table, the crontab, and what is due."""
