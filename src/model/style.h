/* FORWARD */
#include "model/model.h"
