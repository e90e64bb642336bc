CREATE OR REPLACE{{definition}}
