ROLLBACK TO varve_work;
RELEASE varve_work
