{{! SHOW FUNCTIONS is no help: it is slow to plan, passes the clock, and fails whatever takes a
    lambda. These are its other nondeterministic functions. }}
VALUES 'rand', 'random', 'shuffle', 'uuid'
