/* FORWARD */
#include "read/read.h"
