/* The functions and the code that can be called. Each adds itself before the program starts. */

enum { MOST_PARAMETERS = 16, RANK_OF_METHOD = 4 };

typedef struct {
    const Type *type;
    const char *name, *text;
    int is_reference;
    /* For the rows and the columns: one more than the parameter that gives the size, or 0. */
    int bounds[2];
} Parameter;

typedef struct Function {
    const char *target;
    int number, rank, is_template, returns_pointer, count;
    Parameter parameters[MOST_PARAMETERS];
    /* By the number of arguments, since the last may have defaults. */
    void (*callers[MOST_PARAMETERS + 1])(void **);
    void (*code)(void);
    struct Function *next;
} Function;

static Function *functions, *latest;
static int is_in_setup;

void grader_add_function(const char *target, int number, int rank) {
    latest = allocate(1, sizeof *latest);
    *latest = (Function){.target = target, .number = number, .rank = rank};
    Function **end = &functions;
    while (*end && (*end)->number != number) end = &(*end)->next;
    if (!*end) *end = latest;
}

void grader_add_parameter(const Type *type, const char *name, const char *text, int is_reference) {
    if (latest->count == MOST_PARAMETERS) return;
    latest->parameters[latest->count++] = (Parameter){type, name, text, is_reference, {0, 0}};
}

void grader_add_bound(int dimension, int parameter) {
    Parameter *bounded = &latest->parameters[latest->count - 1];
    bounded->bounds[dimension] = parameter + 1;
    const Type *row = bounded->type->parts[0];
    if (dimension == 1 && row && row->kind == GRADER_ARRAY) {
        bounded->type = grader_pointer_to(grader_array_of(row->parts[0], 0), 0);
    }
}

void grader_add_caller(int count, void (*caller)(void **), int returns_pointer, int is_method) {
    if (count > MOST_PARAMETERS) return;
    latest->callers[count] = caller;
    if (count < latest->count) return;
    latest->returns_pointer = returns_pointer;
    latest->rank += is_method * RANK_OF_METHOD;
}

void grader_mark_template(void) { latest->is_template = 1; }

void grader_add_code(const char *id, void (*code)(void)) {
    static int number;
    grader_add_function(id, --number, 0);
    latest->code = code;
}

void grader_end_setup(void) { is_in_setup = 0; }

int grader_is_in_setup(void) { return is_in_setup; }

static void run_code(Value id) {
    for (const Function *function = functions; function; function = function->next) {
        if (function->code && is_text(id, function->target)) {
            is_in_setup = 1;
            function->code();
            return;
        }
    }
    refuse("unclear", "The lines of this call did not become part of the program.");
}
