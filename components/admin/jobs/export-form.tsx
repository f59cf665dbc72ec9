import type { ReactNode } from "react";
import { type Option, Options } from "../controls";
import "./jobs.css";

export function ExportForm({ categories }: { categories: Option[] }): ReactNode {
  return (
    <section className="panel stack">
      <h2>Export prices</h2>
      <p className="muted">
        Edit the file in a spreadsheet and import it again. Only the cells that you edit will change anything.
      </p>
      <form className="row job-export" action="/api/admin/price-export">
        <label className="field">
          <span>Products</span>
          <select name="category">
            <Options placeholder="All products" options={categories} />
          </select>
        </label>
        <label className="field">
          <span>Format</span>
          <select name="format">
            <option value="xlsx">Excel (.xlsx)</option>
            <option value="csv">CSV</option>
            <option value="tsv">TSV</option>
          </select>
        </label>
        <button className="button" type="submit">
          Download
        </button>
      </form>
    </section>
  );
}
