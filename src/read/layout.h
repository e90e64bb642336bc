/* FORWARD */
#include "read/columns/columns.h"
