{{! Where an engine can be told so: with `as_written`, a join holds its right side in memory. }}
