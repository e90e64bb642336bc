/* FORWARD */
#include "model/table/table.h"
