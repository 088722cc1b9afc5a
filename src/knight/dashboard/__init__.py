"""The dashboard: one page, served live or written as a read-only file.

The page asks named questions. `answers` has them, `server` answers them as they come, and
`snapshot` answers them ahead of time for the file. `actions` are the changes that the live page
can make, and `page` puts the style and the scripts of `assets/` together.
"""
