{{row_digest}}
