UPDATE $table SET amount = amount + 1 WHERE id % 20 = 0
