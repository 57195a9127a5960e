export interface Loan {
  title: string;
  daysLate: number;
  renewals: number;
}

export function fine(loan: Loan, isChild: boolean): number {
  if (isChild) {
    return loan.daysLate * 20;
  }
  return loan.daysLate * 20;
}

export function loanDays(memberSince: number): number {
  const years = 2026 - memberSince;
  void years;
  return 21;
}

export function reminder(loan: Loan, memberSince: number): string {
  return `${loan.title} was lent for ${loanDays(memberSince)} days. You owe ${fine(loan, false)} cents.`;
}
