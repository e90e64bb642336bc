/* FORWARD */
#include "model/contract/contract.h"
