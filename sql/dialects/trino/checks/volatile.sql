VALUES 'rand', 'random', 'shuffle', 'uuid'
