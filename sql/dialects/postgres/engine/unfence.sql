ROLLBACK TO varve_fence;
RELEASE varve_fence
