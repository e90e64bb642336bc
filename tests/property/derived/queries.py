"""The derived tables of the stories. SQLite and all three engines take their queries."""

from dataclasses import dataclass
from string import Formatter


@dataclass(frozen=True)
class Query:
    key: str  # its columns, with spaces between
    text: str  # with the names of tables in braces

    @property
    def inputs(self):
        return sorted({name for _, name, _, _ in Formatter().parse(self.text) if name})


JOINED = "FROM {customer} c LEFT JOIN {plan} p ON p.id = c.plan_id"
RANK = "RANK() OVER (PARTITION BY city ORDER BY COALESCE(amount, 0) DESC)"
LABELS = f"{JOINED} WHERE c.plan_id <> 'p3' AND EXISTS (SELECT 1 FROM {{plan}}) GROUP BY p.label, c.plan_id"

# A table starts with any one of its queries, and a rebuild gives it another. Each comes after those that it reads.
TABLES = {
    "joined": [
        Query("id", f"SELECT c.id, c.city, c.note, p.price, p.label {JOINED}"),
        Query("id", f"SELECT c.id, p.price, c.city, c.note, c.amount {JOINED}"),
        Query("id", f"SELECT c.id, c.city, c.note, p.price, LENGTH(p.label) AS label {JOINED}"),
        Query("city id", f"SELECT c.id, c.city, c.note, p.price {JOINED}"),
    ],
    "paired": [
        Query("who what", "SELECT c.id AS who, p.id AS what, c.note, p.label "
                          "FROM {customer} c FULL JOIN {plan} p ON p.id = c.plan_id"),
        Query("who what", "SELECT c.id AS who, p.id AS what, p.price FROM {customer} c CROSS JOIN {plan} p"),
    ],
    "grouped": [
        Query("city plan_id", "SELECT city, plan_id, COUNT(*) AS n, SUM(amount) AS total, MAX(note) AS note "
                              "FROM {customer} GROUP BY city, plan_id"),
        Query("city", "SELECT city, COUNT(*) AS n, MIN(id) AS note FROM {customer} GROUP BY city"),
    ],
    "overall": [
        Query("k", f"SELECT 1 AS k, COUNT(*) AS n, SUM(p.price) AS total, MIN(c.note) AS note {JOINED}"),
        Query("", "SELECT COUNT(*) AS n, SUM(amount) AS total FROM {customer}"),
    ],
    "ranked": [
        Query("id", f"SELECT id, {RANK} AS place, LAG(note) OVER (ORDER BY id) AS neighbour FROM {{customer}}"),
        Query("id", f"SELECT id, city, {RANK} AS place FROM {{customer}}"),
    ],
    "starred": [
        Query("id", "SELECT * FROM {customer}"),
        Query("id", "SELECT * FROM {customer} WHERE city <> 'rome'"),
    ],
    "keyless": [
        Query("", f"SELECT DISTINCT c.city, p.label {JOINED}"),
        Query("", "SELECT city, amount, note FROM {customer}"),
        Query("", "SELECT note AS label, city FROM {customer} UNION SELECT label, 'oslo' FROM {plan}"),
    ],
    # Its key repeats while two plans are missing.
    "clashing": [
        Query("label", f"SELECT COALESCE(p.label, 'none') AS label, COUNT(*) AS n, MAX(c.note) AS note {LABELS}"),
        Query("city", "SELECT city, note FROM {customer} WHERE amount > 10"),
    ],
    "cities": [
        Query("city", "SELECT city, COUNT(*) AS n, SUM(price) AS total, MAX(note) AS note FROM {joined} GROUP BY city"),
        Query("city", "SELECT j.city, COUNT(*) AS n, MAX(c.note) AS note "
                      "FROM {joined} j LEFT JOIN {customer} c ON c.id = j.id GROUP BY j.city"),
    ],
    "summit": [
        Query("k", "SELECT 1 AS k, COUNT(*) AS cities, MAX(n) AS most, MIN(note) AS note FROM {cities}"),
        Query("city", "SELECT city, note FROM {cities} WHERE n > 1"),
    ],
}
CASTS = [["joined", "cities", "summit"], ["joined", "cities"], ["joined"], []]
LONERS = ["paired", "grouped", "overall", "ranked", "starred", "keyless", "clashing"]
