"""One search: filters, keyword and vector retrieval, and ranking."""
