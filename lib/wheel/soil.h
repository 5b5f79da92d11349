/* A soil as Bekker, Janosi-Hanamoto and Wong-Reece describe it. */
#ifndef RG_WHEEL_SOIL_H
#define RG_WHEEL_SOIL_H

#include "base/field.h"

typedef struct {
    double cohesion_Pa;
    double friction_rad;
    double kc_si;   /* N/m^(n+1) */
    double kphi_si; /* N/m^(n+2) */
    double n0, n1;  /* the sinkage exponent is n0 + n1 * slip */
    double shear_modulus_m;
    double density_kg_m3;
    double a0, a1;            /* peak stress is at (a0 + a1 * slip) times the entry angle */
    double exit_ratio;        /* exit angle over entry angle */
    double ku0_N_m3, au_N_m4; /* reloading stiffness is ku0 + au * rut depth */
    double dig_thrust, drag;  /* empirical, for calibration; 0 is the classical model */
} rg_soil;

extern const rg_field rg_soil_fields[];

/* Bekker's k = kc / b + kphi, for a wheel's width or a plate's smaller measure. */
static inline double rg_soil_modulus_si(const rg_soil *soil, double width_m)
{
    return soil->kc_si / width_m + soil->kphi_si;
}

double rg_soil_plate_pressure_Pa(const rg_soil *soil, double width_m, double sinkage_m);

/* Mohr-Coulomb. */
double rg_soil_strength_Pa(const rg_soil *soil, double normal_stress_Pa);

/* Janosi-Hanamoto: the share of that strength which a displacement calls up. */
double rg_soil_mobilised(const rg_soil *soil, double displacement_m);

#endif
