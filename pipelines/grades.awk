# From the slope tests, the steady answers and the driven ones, in that order: the grade table.

function cell(name) { return $at[name] }

# The mean of the tests of this vehicle that are within a degree of this grade.
function measured_slip(    i, sum, count) {
    for (i = 1; i <= tests; i++)
        if (vehicle[i] == cell("vehicle") && (grade[i] - cell("grade_deg")) ^ 2 < 1) {
            sum += slip[i]
            count++
        }
    return count ? sum / count : ""
}

BEGIN {
    OFS = ","
    inputs = "vehicle,soil,gravity_m_s2,shear_carry,grade_deg,status"
    results = "speed_m_s,sinkage_m,torque_Nm,peak_torque_Nm,energy_J_m"
    print inputs, "slip,steady_slip,measured_slip", results, "note"
}

function cells(names, known,    name, i, count, text) {
    count = split(names, name, ",")
    for (i = 1; i <= count; i++) text = text (i > 1 ? "," : "") (known ? cell(name[i]) : "")
    return text
}

FNR == 1 { file++; for (i = 1; i <= NF; i++) at[$i] = i; next }
file == 1 { vehicle[++tests] = cell("vehicle"); grade[tests] = cell("grade_deg"); slip[tests] = cell("measured_slip") }
file == 2 { steady[FNR] = cell("slip") }
file == 3 {
    ok = cell("status") == "ok"
    print cells(inputs, 1), cells("slip", ok), steady[FNR], measured_slip(), cells(results, ok),
        cell("gravity_m_s2") < 9 ? "soil as on Earth: slip in lunar gravity is likely higher" : ""
}
