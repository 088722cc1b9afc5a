"""What was said when: finding the latest word on a subject."""
