CREATE TABLE {{object}} AS
{{body}}
