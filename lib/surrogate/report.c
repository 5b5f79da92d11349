#include "surrogate/report.h"

#include "base/units.h"
#include "base/vec.h"

rg_surrogate_errors rg_surrogate_score(const rg_surrogate *surrogate, rg_wheel_points points,
                                       rg_force force)
{
    size_t count = 0;
    double squares = 0, worst = 0, mean = 0, spread = 0, low = INFINITY, high = -INFINITY;
    for (const rg_wheel_point *p = points.items; p < points.items + points.count; p++) {
        double truth = p->forces[force], forces[RG_FORCE_COUNT];
        if (isnan(truth) || rg_box_excludes(&surrogate->box, p))
            continue;
        rg_surrogate_evaluate(surrogate, p, forces);
        double error = forces[force] - truth, from_mean = truth - mean;
        squares += error * error;
        worst = rg_max(worst, fabs(error));
        mean += from_mean / (double)++count; /* Welford's method */
        spread += from_mean * (truth - mean);
        low = rg_min(low, truth);
        high = rg_max(high, truth);
    }
    if (count == 0)
        return (rg_surrogate_errors){0, NAN, NAN, NAN, NAN};
    return (rg_surrogate_errors){count, sqrt(squares / (double)count), worst,
                                 high > low ? high - low : NAN,
                                 high > low ? 1 - squares / spread : NAN};
}

static size_t count_inside(const rg_surrogate *surrogate, rg_wheel_points points)
{
    size_t count = 0;
    for (size_t i = 0; i < points.count; i++)
        count += !rg_box_excludes(&surrogate->box, &points.items[i]);
    return count;
}

static size_t count_violations(const rg_surrogate *surrogate, rg_wheel_points points, rg_term term)
{
    const double tolerance = RG_TERM_TOLERANCE * surrogate->ranges[rg_terms[term].force];
    size_t count = 0;
    for (rg_wheel_point *p = points.items; p < points.items + points.count; p++)
        if (!rg_box_excludes(&surrogate->box, p))
            count += rg_term_count_violations(term, &surrogate->box, (rg_wheel_points){p, 1},
                                              rg_surrogate_responder(surrogate), RG_TERM_STEP,
                                              tolerance);
    return count;
}

bool rg_surrogate_write_report(const rg_surrogate *surrogate, rg_wheel_points points,
                               const rg_destination *to, rg_error *err)
{
    static const char *const columns[] = {"output", "rmse",   "max_error",  "rmse_per_range",
                                          "r2",     "points", "violations", "outside_share"};
    rg_writer *writer = rg_writer_open(to, columns, RG_COUNT(columns), err);
    const size_t outside = points.count - count_inside(surrogate, points);
    bool ok = writer;
    for (size_t i = 0; ok && i < surrogate->network.output_count; i++) {
        const rg_force force = surrogate->outputs[i].force;
        const rg_surrogate_errors e = rg_surrogate_score(surrogate, points, force);
        size_t violations = 0;
        for (rg_term term = 0; term < RG_TERM_COUNT; term++)
            if (rg_terms[term].force == force && surrogate->terms[term] == RG_TERM_KEPT)
                violations += count_violations(surrogate, points, term);
        const rg_cell cells[] = {rg_cell_text(rg_force_names[force]),
                                 rg_cell_number(e.rmse),
                                 rg_cell_number(e.max_error),
                                 rg_cell_number(e.rmse / e.range),
                                 rg_cell_number(e.r2),
                                 rg_cell_number((double)e.points),
                                 rg_cell_number((double)violations),
                                 rg_cell_number((double)outside / (double)points.count)};
        ok = rg_writer_add(writer, cells, err);
    }
    return rg_writer_close(writer, ok, err);
}

bool rg_surrogate_write_terms(const rg_surrogate *surrogate, rg_wheel_points points,
                              const rg_destination *to, rg_error *err)
{
    static const char *const columns[] = {"term", "status", "points", "violations"};
    rg_writer *writer = rg_writer_open(to, columns, RG_COUNT(columns), err);
    const size_t inside = count_inside(surrogate, points);
    bool ok = writer;
    for (rg_term term = 0; ok && term < RG_TERM_COUNT; term++) {
        const rg_term_status status = surrogate->terms[term];
        const rg_cell cells[] = {
            rg_cell_text(rg_terms[term].name), rg_cell_text(rg_term_status_names[status]),
            rg_cell_number((double)inside),
            rg_cell_number(status == RG_TERM_UNKNOWN
                               ? NAN
                               : (double)count_violations(surrogate, points, term))};
        ok = rg_writer_add(writer, cells, err);
    }
    return rg_writer_close(writer, ok, err);
}

enum { MOST_COLUMNS = RG_MAX_VARIABLES + 2 * RG_FORCE_COUNT + 2 };

static void fill_errors(const rg_surrogate *surrogate, const rg_wheel_point *point, rg_cell *cells)
{
    const rg_box *box = &surrogate->box;
    const char *outside = rg_box_excludes(box, point);
    double forces[RG_FORCE_COUNT];
    rg_surrogate_evaluate(surrogate, point, forces);
    for (const rg_variable *v = box->variables; v < box->variables + box->input_count; v++)
        *cells++ = rg_cell_number(rg_variable_get(v, point) / rg_unit_scale(v->field->unit));
    for (size_t i = 0; i < surrogate->network.output_count; i++) {
        const rg_force force = surrogate->outputs[i].force;
        *cells++ = rg_cell_number(point->forces[force]);
        *cells++ = rg_cell_number(outside ? NAN : forces[force] - point->forces[force]);
    }
    *cells = rg_cell_text(outside);
}

bool rg_surrogate_write_errors(const rg_surrogate *surrogate, rg_wheel_points points,
                               const rg_destination *to, rg_error *err)
{
    char names[MOST_COLUMNS][RG_NAME_SIZE];
    const char *columns[MOST_COLUMNS];
    size_t count = 0;
    for (; count < surrogate->box.input_count; count++)
        columns[count] = rg_field_column(surrogate->box.variables[count].field, names[count]);
    for (size_t i = 0; i < surrogate->network.output_count; i++, count++) {
        const char *name = columns[count++] = rg_force_names[surrogate->outputs[i].force];
        snprintf(names[count], RG_NAME_SIZE, "error_%s", name);
        columns[count] = names[count];
    }
    columns[count++] = "outside";
    columns[count] = "time_s";
    rg_writer *writer = rg_writer_open(to, columns, count + (points.times_s != NULL), err);
    bool ok = writer;
    for (size_t i = 0; ok && i < points.count; i++) {
        rg_cell cells[MOST_COLUMNS];
        fill_errors(surrogate, &points.items[i], cells);
        if (points.times_s)
            cells[count] = rg_cell_number(points.times_s[i]);
        ok = rg_writer_add(writer, cells, err);
    }
    return rg_writer_close(writer, ok, err);
}

void rg_surrogate_summarise(const rg_surrogate *surrogate, const rg_context *context)
{
    double worst = 0;
    for (size_t i = 0; i < surrogate->network.output_count; i++) {
        const rg_force force = surrogate->outputs[i].force;
        const rg_surrogate_errors e = rg_surrogate_score(surrogate, surrogate->held_out, force);
        worst = fmax(worst, e.rmse / (isnan(e.range) ? surrogate->ranges[force] : e.range));
    }
    rg_notice(context,
              "learnt %s with %zu inputs and %zu weights; on %zu held-out points the worst RMSE is "
              "%.2g %% of the range",
              surrogate->from_table ? "the table" : "the wheel's law", surrogate->box.input_count,
              rg_network_weight_count(&surrogate->network), surrogate->held_out.count, 100 * worst);
}
