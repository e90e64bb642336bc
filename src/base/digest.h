/* FORWARD */
#include "base/system/system.h"
