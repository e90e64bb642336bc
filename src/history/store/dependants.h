/* FORWARD */
#include "history/dependants/dependants.h"
