/* Defines SQL functions that are written in C. */
#include "engine/duckdb/connection.h"

VvVector vv_duck_argument(duckdb_data_chunk input, idx_t position) {
    return vv_vector_open(duckdb_data_chunk_get_vector(input, position));
}

static void set_type(duckdb_scalar_function function, duckdb_type type,
                     void (*set)(duckdb_scalar_function, duckdb_logical_type)) {
    if (type != DUCKDB_TYPE_INVALID) {
        duckdb_logical_type logical = duckdb_create_logical_type(type);
        set(function, logical);
        duckdb_destroy_logical_type(&logical);
    }
}

bool vv_duck_define(duckdb_connection connection, const VvDuckFunction *wanted) {
    duckdb_scalar_function function = duckdb_create_scalar_function();
    duckdb_scalar_function_set_name(function, wanted->name);
    for (size_t i = 0; i < G_N_ELEMENTS(wanted->parameters); i++) {
        set_type(function, wanted->parameters[i], duckdb_scalar_function_add_parameter);
    }
    set_type(function, wanted->further, duckdb_scalar_function_set_varargs);
    set_type(function, wanted->result, duckdb_scalar_function_set_return_type);
    duckdb_scalar_function_set_special_handling(function); /* a NULL in is not a NULL out */
    duckdb_scalar_function_set_function(function, wanted->compute);
    duckdb_scalar_function_set_extra_info(function, wanted->context, NULL);
    if (wanted->has_effects) {
        duckdb_scalar_function_set_volatile(function);
    }
    bool is_defined = duckdb_register_scalar_function(connection, function) == DuckDBSuccess;
    duckdb_destroy_scalar_function(&function);
    return is_defined;
}
