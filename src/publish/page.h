/* FORWARD */
#include "publish/query/query.h"
